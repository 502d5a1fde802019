"""What every report is made of: a self-contained page, its figures, and tables for spreadsheets."""
