"""The local web page: a thin front over the API."""
