"""An additive model as a page or a workbook, in which a colleague types a case."""
