"""What the dealer should know. The alert that comes with a hold has that hold's wording."""

ALERTS = {
    "backlog-full": "Too many cards are waiting. Later ones are only recorded.",
    "bets-before-shoe": "Bets placed before this shoe stand, unless voided.",
    "camera-unverified": (
        "The camera has not verified several coups running. Check its view, focus and light, "
        "or calibrate it for this deck."
    ),
    "chips-differ": "The opening count of chips differs from the last closing count.",
    "chips-due": "Coup {number} has changed. Pay (+) or take (-):",
    "chips-due/cagnotte": "Coup {number} has changed. Cagnotte: {cagnotte}. Pay (+) or take (-):",
    "early-card/discard": "A card was drawn while betting was open. Discard it.",
    "journal-back": "The journal could not be written for a time.",
    "journal-damaged": "Part of the journal cannot be read. Have it verified.",
    "journal-down": "The journal cannot be written. {fault}",
    "journal-forked": (
        "The journal lacks some earlier play. Have a supervisor reconcile its open bets and debts."
    ),
    "kept-card/played": "The shoe has kept a card that was played. End its coup.",
    "kept-card/undealt": "The shoe did not deal the card that it had kept.",
    "kept-card/void": "The kept card goes with the void coup. Discard it.",
    "late-bets": "Bets may have followed a card.",
    "missed-coup": "The start of this coup was not heard. It will have no result.",
    "money-listed": "Some money needs a supervisor. Open Seats, then the staff's list.",
    "paid-elsewhere": "Coup {number} is from before the table kept money. Settle it by hand.",
    "past-last-hand": "The shoe was dealt from after its last hand.",
    "seat-overdrawn": "A seat is overdrawn, and cannot bet. See the seats.",
    "sequence-gap/between-coups": "Messages from the shoe were lost between coups.",
    "settings": "Changed settings take effect with the next shoe.",
    "shoe-ignored": "The shoe is sending again, but cards are being keyed in.",
    "shoe-unheard/between-coups": "The shoe went unheard. Check that no card left it.",
    "shoe-withdrawn": "The new settings have ended the last shoe.",
    # A device's health
    "broker-fault": "Broker: {fault}",
    "camera-fault": "Camera: {fault}",
    "journal-fault": "Journal: {fault}",
    "shoe-fault": "Shoe: {fault}",
    "wallet-fault": "Wallet: {fault}",
    # What the shoe says of itself
    "alarm": "The shoe raised an alarm. See its display.",
    "alarm/numbered": "The shoe raised alarm {number}. See its display.",
    "error/numbered": "Shoe error {number}.",
    "locked": "The shoe was locked.",
    "overdraw": "A card was drawn that the coup does not call for.",
    "pushed-back": "A card was pushed back into the shoe.",
    "result-button": "The result button was pressed out of turn.",
    "reversed": "A card was reversed on its way out of the shoe.",
    "setting-changed": "A setting was changed on the shoe.",
    "slow-draw": "A card took too long to leave the shoe.",
    "unknown-message": "The shoe sent a message that is not understood.",
    "unlocked": "The shoe was unlocked.",
    "unreadable": "The shoe could not read a card.",
    "warning/numbered": "The shoe gave warning {number}.",
    "wrong-deck": "A card's code does not match the shoe's setting.",
}
