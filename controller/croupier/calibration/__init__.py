"""The page for aiming the camera, drawing its zones and learning a deck: docs/calibration.md."""
