"""The checker of certificates. It uses no engine, no move graph and no other part of `theory`.

Some of its arguments are therefore written a second time here, on purpose. See docs/certificates.md.
"""
