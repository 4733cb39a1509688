"""What the methods that compare two texts share: best references, search, calibration."""
