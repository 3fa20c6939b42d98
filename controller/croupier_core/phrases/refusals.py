"""Why a command or a page's request is refused. These are public, so none names a face."""

REFUSALS = {
    "above-maximum/stake": "That is more than any bank could cover.",
    "above-maximum/wager": "Your total on {wager} must be from {least} to {most}.",
    "bad-stake/asking": "This bank is taken for {amount}.",
    "bad-stake/bank": "A bank is a whole number above zero.",
    "bad-stake/call": "A call stakes the whole bank, {amount}.",
    "bad-stake/field": "`{field}`: {cause}.",
    "bad-stake/stake": "A stake is a whole number of minor units above zero.",
    "barred": "That seat has lost three Bancos to this banker. Place a stake.",
    "below-minimum/bank": "A bank is {least} or more.",
    "below-minimum/stake": "A stake is {least} or more.",
    "below-minimum/wager": "Your total on {wager} must be from {least} to {most}.",
    "betting-closed": "Betting is closed. Wait for the next coup.",
    "betting-closed/already": "Betting is already closed.",
    "busy/journal": "{fault} Then send this again.",
    "busy/queue": "The table is too busy. Send the same command again.",
    "busy/staff-file": "The staff file cannot be used. See the controller's log.",
    "differential": "Player and Banker stakes may differ by {limit} at most at this table.",
    "forbidden/another-dealer": "Another dealer has the table. Leave it with them.",
    "forbidden/binding": "A bank or a bid from a terminal is binding.",
    "forbidden/chips": "This table plays with chips.",
    "forbidden/commission": "A terminal may call in only its own commission.",
    "forbidden/console": "Only a dealer or a supervisor may use the console.",
    "forbidden/dealer-stakes": "The dealer enters stakes only in a French game played with chips.",
    "forbidden/not-a-supervisor": "Only a supervisor may rule. Call one.",
    "forbidden/own-dealer": "A console names only its own dealer. Sign in first.",
    "forbidden/picture": "Only a supervisor may see the picture.",
    "forbidden/reader": (
        "This client may only read. Name it under [clients] in the table's settings."
    ),
    "forbidden/role": "A {role} may not send {command}.",
    "forbidden/terminal": (
        "A terminal needs the staff role `terminal` and its name in clients.terminals."
    ),
    "id-reused": "That id was used for another command. Give each command its own.",
    "id-reused/bet": "That seat has a bet with this id. Send it with another.",
    "internal": "The controller failed on this. See its log.",
    "invalid/card-already-out": (
        "Another card is already out, and takes the next place. Correct only the cards that were "
        "dealt. If the shoe also missed a card, void the coup."
    ),
    "invalid/card-lent-back": (
        "A correction gave that card to an earlier coup. Leave it out, or void this coup."
    ),
    "invalid/card-lent-on": (
        "A correction gave the next card to a later coup. Correct that one back, or void this."
    ),
    "invalid/card-seen": (
        "That would use a card which the room had seen before the wagers. Void the coup."
    ),
    "invalid/dealer": (
        "`dealer` is not a dealer or a supervisor. `croupier staff list` shows who is."
    ),
    "invalid/field": "`{field}`: {cause}.",
    "invalid/hand": "The hands are {names}.",
    "invalid/has-cards": "That coup has cards. Give them, as `hands`.",
    "invalid/missing": "{command} needs `{field}`. Add it.",
    "invalid/name": "A dealer's name is 1 to {count} printable characters.",
    "invalid/no-card": "Give the card, as `card`.",
    "invalid/no-correction": "Give `hands` or, for an outcome without cards, `winner`.",
    "invalid/no-coup": (
        "Those cards are not a complete coup by the drawing rules. Check them, or void the coup."
    ),
    "invalid/no-seat": "Say whose money it is, as `seat`.",
    "invalid/order": "List the missed cards in the order that they were dealt.",
    "invalid/place": "A ruled card names one of the hands, and an index that is dealt or next.",
    "invalid/reason": "A ruling needs a reason of 1 to {count} characters.",
    "invalid/same-cards": "Those are the coup's cards already. Change one, or leave it.",
    "invalid/same-outcome": "That is the outcome already. Change it.",
    "invalid/seconds": "Extend by at least a second, to at most {seconds} seconds in all.",
    "journal-damaged": (
        "Some of those messages are damaged. Ask for later ones, and tell the staff."
    ),
    "malformed/fields": "Send a JSON object with these strings: {names}.",
    "malformed/id": (
        "A command is a JSON object with a `type` and an `id` of 1 to {count} characters."
    ),
    "malformed/json": "A command is a JSON object, but: {cause}.",
    "malformed/scan": "A scan is one line of text.",
    "no-picture": "There is no picture of this hold.",
    "not-now/already-held": "The table is already held.",
    "not-now/already-so": "The table is already so.",
    "not-now/already-void": "That coup is already void.",
    "not-now/bets-stand": "Bets stand. Deal the coup, or have it voided.",
    "not-now/betting": "Betting is open. Close it first.",
    "not-now/burn-unkeyed": "The reader has failed during the burn. Key the burn in first.",
    "not-now/called": "That seat has already called. Cancel that call first.",
    "not-now/camera-reading": "The camera is still reading. Try again in a moment.",
    "not-now/card-face-down": (
        "The next card is face down, and may be that coup's. Correct it once the card is shown."
    ),
    "not-now/card-in-doubt": (
        "The shoe may have opened the next coup with that card. Rule on the hold first."
    ),
    "not-now/cards-only": "This table takes cards, not outcomes.",
    "not-now/cards-out": "Cards have already left the shoe.",
    "not-now/cards-waiting": "Cards from this shoe are waiting. Deal with them first.",
    "not-now/chips": (
        'This table bets with chips. Set table.betting = "terminals" for a betting window.'
    ),
    "not-now/croupier-opens": "The croupier opens the calls here.",
    "not-now/cut-card-out": "The cut card is already out.",
    "not-now/doubt-card-in-sight": (
        "The camera sees a new card. Clear the felt, or call the supervisor."
    ),
    "not-now/doubt-card-pulled": "A card was pulled. Deal without bets, or call the supervisor.",
    "not-now/doubt-shoe-down": (
        "No bets while the shoe cannot be heard. Reconnect it, or call the supervisor."
    ),
    "not-now/doubt-twin": (
        "No bets while another controller has this table's id. Call the supervisor."
    ),
    "not-now/earlier-cards": (
        "Earlier cards are waiting. Leave that one in the shoe, follow the prompt, then call."
    ),
    "not-now/free-hand": "The next coup is a free hand, dealt without wagers.",
    "not-now/held": "The table is held. A supervisor must rule first.",
    "not-now/in-order": "The layout follows shoe order.",
    "not-now/incomplete": "The coup is not complete. Follow the prompt.",
    "not-now/mid-burn": "The burn is not finished. Finish it first.",
    "not-now/mid-coup": "A coup is in progress. Finish it, or have it voided.",
    "not-now/no-auto-open": "Betting does not open by itself at this table.",
    "not-now/no-camera": "This table has no camera.",
    "not-now/no-card-due": "No card is called for. Follow the prompt.",
    "not-now/no-countdown": "There is no countdown at a table with chips.",
    "not-now/no-holder": "Nobody holds the bank yet.",
    "not-now/no-reader": "This table has no reader.",
    "not-now/no-scans": 'This table takes no scans. It would need shoe.port = "keyboard".',
    "not-now/no-shoe": "No shoe is in play.",
    "not-now/none-unread": "No card is unread.",
    "not-now/not-held": "The table is not held.",
    "not-now/not-rescanned": "Pass the card through the reader again first.",
    "not-now/nothing-keyed": "Nothing keyed in can be taken back now.",
    "not-now/nothing-to-turn": "That hand has no card to turn now.",
    "not-now/others-read": (
        "Other cards have been read since. If this one was passed through again, void and discard"
        " the waiting cards. If not, resume and key it in."
    ),
    "not-now/outbid": "The bank goes to the highest bid. Draw lots between equal ones.",
    "not-now/outcomes-only": "This table records only outcomes.",
    "not-now/remedy": "That remedy is not open here. See the offers.",
    "not-now/rule-first": "Rule on the hold first. Then correct the coup.",
    "not-now/settled": "Bets were settled on that coup. A supervisor must void it.",
    "not-now/shoe-ended": "The shoe has ended. Start a new shoe first.",
    "not-now/shoe-is-new": "A new shoe has already been started.",
    "not-now/shoe-supplies": "The shoe supplies the cards. A supervisor can allow keying in.",
    "not-now/stakes-stand": "Stakes stand against this bank. Cancel them first.",
    "not-now/supervisor-corrects": "At this table a supervisor corrects results.",
    "not-now/twin": "Another controller has this table's id. Stop one first.",
    "not-now/unburned": "The shoe has not been burned. Burn it first.",
    "not-now/undealt-bank": "The banker must deal a coup first.",
    "not-now/unfinished": "A coup is in progress. Finish it first.",
    "not-now/unmended": "Correct a card, or choose among the offers.",
    "not-offered/house-banks": "The house holds the bank in this game.",
    "not-offered/open-bank": "There is no Banco against an open bank. Place a stake.",
    "not-suivi": "Only whoever has just lost a Banco may follow it. Call Banco.",
    "nothing-owed": "No commission is owed by that terminal.",
    "out-of-turn/bank-held": "The bank is held. Wait until it is offered.",
    "out-of-turn/choice": "Answer with one of: {names}.",
    "out-of-turn/hand": "That hand is not being asked. Wait for its prompt.",
    "out-of-turn/mid-coup": "The bank changes hands only between coups.",
    "out-of-turn/no-holder": "Nobody holds the bank.",
    "out-of-turn/not-offered": "The bank is not being offered.",
    "out-of-turn/played": "This bank has been played. Its holder may pass it.",
    "out-of-turn/seat": "It is another seat's turn.",
    "rate-limited/commands": "Over {count} commands a second. Wait, then send it again.",
    "rate-limited/pin-minutes": "Too many wrong PINs. Try again in {minutes} min.",
    "rate-limited/pin-seconds": "Too many wrong PINs. Try again in {seconds} s.",
    "retained": "Retained commands are ignored. Publish without retain.",
    "signed-out": "Sign in first.",
    "stale/alert": "That alert has already gone.",
    "stale/bank": "The bank has moved on. Use the latest `bank.turn`.",
    "stale/coup": "Coup {coup} is in progress. Take `coup` from the latest state.",
    "stale/finished": "That coup has finished. To void it, add its `revision`.",
    "stale/missing": "{command} needs `{field}`. Add it.",
    "stale/no-coup": "No coup is in progress. Take `coup` from the latest state.",
    "stale/not-last": (
        "Only the result just entered can be taken back. A supervisor changes an earlier one."
    ),
    "stale/revision": "That coup is now at revision {revision}. Look again.",
    "stale/taken-back": "That outcome was taken back.",
    "stale/too-old": "Only this shoe's coups, and the last ten before it, can change.",
    "stale/turn": "The table has moved on. Use the latest offer's turn.",
    "too-large": "A command may be 64 KiB at most. Send a smaller one.",
    "too-many-bets": "A terminal may have {count} bets on a coup. Place larger ones.",
    "unknown-bet": "You have no such bet on this coup. A snapshot lists yours.",
    "unknown-command": "There is no command of that `type`. The types are {names}.",
    "unknown-command/close": "There is no command of that `type`. Did you mean {name}?",
    "unknown-wager": "This table has no such wager. It offers {names}.",
    "unknown-wager/close": "This table has no such wager. Did you mean {name}?",
    "unknown-wager/french": "The wagers are {names}.",
    "wager-closed": "{wager} is offered only up to coup {coup} of a shoe.",
    "wrong-pin": "Wrong name or PIN. Try again.",
    "wrong-seat/answer": "That is for another seat to answer.",
    "wrong-seat/banker": "The banker cannot stake against the bank.",
    "wrong-seat/no-funds": "That seat has no bank and no bid.",
    "wrong-seat/own-seat": "A terminal acts for its own seat.",
    "wrong-seat/standing": "Only a seated player may bank.",
    "wrong-seat/unknown": "The table has no such seat.",
    "wrong-side/left": "That seat is on the left. Stake there, or à cheval.",
    "wrong-side/right": "That seat is on the right. Stake there, or à cheval.",
}
