"""What users give: names with options, Python files and spreadsheets, and the errors in them."""
