"""Every call into the tabpfn package, and the files of its published weights.

Importing `model` loads the package, which is slow and may be absent.
`package`, `published` and `licences` do not load it.
"""
