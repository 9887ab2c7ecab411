"""An OpenSSL provider on the C driver; docs/openssl.md is its manual."""
