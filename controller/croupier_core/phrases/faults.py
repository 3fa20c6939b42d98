"""What is wrong with a device, and the next step."""

FAULTS = {
    "other": "{detail}",
}
