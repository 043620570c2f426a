"""The screens of the page. Each module or package here has a Flask blueprint named `screen`."""
