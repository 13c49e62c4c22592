"""The checker of certificates. It uses no engine, no move graph and nothing of `theory`.

Some of its arguments are therefore written a second time here, on purpose. See docs/certificates.md.
"""
