"""The book in two other forms, `slides` and `pdf`. Both are made from its built pages."""
