"""What the office tells its managers and surveillance. A `cause` is not translated."""

ALARMS = {
    "archive-down": "The office cannot use its archive. {cause}",
    "broker-down": "The office has lost the broker, and cannot see the tables. {cause}",
    "clock-wrong": (
        "The clock of table {table} differs from the office's, so its play may be reported "
        "on the wrong day. Set whichever is wrong."
    ),
    "dealer-errors": "{dealer} has made {errors} errors in {coups} coups, lately at table {table}.",
    "dealer-errors/unnamed": (
        "The dealer at table {table} has made {errors} errors in {coups} coups."
    ),
    "device-down": "Table {table} has a device down ({device}). {fault}",
    "device-down/unexplained": "Table {table} has a device down ({device}).",
    "history-unread": "The history of table {table} cannot be read. {cause}",
    "hold-waiting": "Table {table} was left waiting for a ruling. {hold}",
    "hold-waiting/unexplained": "Table {table} was left waiting for a ruling.",
    "journal-damaged": "Part of the journal of table {table} cannot be read. Have it verified.",
    "journal-forked": (
        "The journal of table {table} lacks some earlier play, as after a restore. "
        "Reconcile what it lacks."
    ),
    "journal-replaced": "Table {table} has a different journal. Find out what became of the last.",
    "journal-rewound": (
        "The journal of table {table} has lost play and kept its id. Someone may have changed it."
    ),
    "journal-rewritten": (
        "The journal of table {table} no longer fits the office's anchors. "
        "Someone may have changed it."
    ),
    "seat-winning": (
        "Seat {seat} at table {table} is winning far beyond chance. "
        "Review its play up to coup {number} of shoe {shoe}."
    ),
    "seat-winning/first-card": (
        "Seat {seat} at table {table} bets as if it knew the first card. "
        "Review its play up to coup {number} of shoe {shoe}."
    ),
    "table-down": "Table {table} has gone silent. Check its computer and its network.",
    "tables-down": "{count} tables have gone silent. Check the floor's network and the broker.",
    "wrong-pins": "{count} wrong PINs were given at table {table}.",
    "wrong-pins/member": "{count} wrong PINs were given for {staff}, in more than one place.",
    "wrong-pins/office": "{count} wrong PINs were given at the office's sign-in.",
    # Why the webhook's calls fail
    "webhook-rejects": "The webhook's receiver answers {status}. Check alarms.url and the secret.",
    "webhook-silent": "The webhook's receiver does not answer in time.",
    "webhook-tls": "The webhook's receiver has no trusted certificate. Check alarms.ca_file.",
    "webhook-unreachable": "The webhook's receiver cannot be reached. Check alarms.url.",
}
