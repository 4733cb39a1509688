"""What every other folder needs: rows, options, signatures, notices and safe writing."""
