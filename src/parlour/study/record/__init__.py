"""What a notebook keeps of its run: parameters, tables, figures and claims."""
