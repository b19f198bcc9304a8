"""What one notebook alone needs: its measurements, claims and figures. One module a notebook."""
