"""The page on which a technician aims the camera and draws its zones. See docs/camera.md."""
