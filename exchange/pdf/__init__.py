"""The wound report, drawn with reportlab."""
