import hashlib

from croupier.journal import codec
from croupier.journal.evidence import EvidenceStore, evidence_folder, find_picture
from croupier.table.photographer import Photographer
from croupier_core.events.table import EvidenceKept
from tests.table.coups import PLAYER_NATURAL


def test_pictures_are_hashed_into_the_journal_and_pruned_unless_disputed(tabletop):
    table = tabletop(camera=True, confirm="dealer")
    journal = table.settings.journal_path
    store = EvidenceStore(journal, bytes_max=250)
    table.loop.photographer = Photographer(store, lambda: b"swept")
    store.start()
    pictures = {coup: bytes([coup]) * 100 for coup in range(1, 7)}
    for coup, picture in pictures.items():
        table.deals(PLAYER_NATURAL)
        table.camera_sees(picture, player="9C KH" if coup == 1 else "9S KH", banker="3D 4C")
        table.camera_sees(b"empty")
        if coup == 1:
            table.rules("void")
        else:
            table.does("confirm")
        if coup == 3:
            assert table.command("void", coup=2, revision=1, **table.signature())["ok"]
    store.stop()

    events = (e for row in table.journal.rows() for e in codec.decode_events(row.entry.events))
    hashes = {event.coup: event.sha256 for event in events if isinstance(event, EvidenceKept)}
    assert hashes == {coup: hashlib.sha256(p).hexdigest() for coup, p in pictures.items()}
    assert [coup for coup in hashes if find_picture(journal, coup, hashes[coup])] == [1, 2, 5, 6]


def test_a_holds_picture_outlasts_a_restart_unless_it_was_altered(tabletop):
    table = tabletop(camera=True, confirm="dealer")
    journal = table.settings.journal_path

    def is_held(picture):
        store = EvidenceStore(journal, bytes_max=1000)
        table.loop.photographer = Photographer(store, lambda: picture)
        store.start()
        table.does("call_supervisor")
        store.stop()

    def after_a_restart():
        table.power_cycle(0)
        photographer = Photographer(EvidenceStore(journal, 1000), lambda: b"now")
        photographer.recall(table.journal)
        return photographer.of_hold

    table.draws("9S")
    is_held(b"first")
    assert after_a_restart() == b"first"
    table.rules("resume")
    is_held(None)  # the camera had no picture, and the last hold's must not stand in
    assert after_a_restart() is None
    table.rules("resume")
    is_held(b"third")
    assert after_a_restart() == b"third"
    for file in evidence_folder(journal).rglob("*.jpg"):
        file.write_bytes(b"forged")
    assert after_a_restart() is None
