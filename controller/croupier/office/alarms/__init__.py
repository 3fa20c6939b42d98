"""What the office tells people without being asked. docs/alarms.md states each rule."""
