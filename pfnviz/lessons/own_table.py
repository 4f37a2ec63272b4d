"""How an address says that its page shows the reader's own table. It says nothing about that table.

A reload ends the session that holds an upload. The address survives, so the page asks for the table again, and never
puts an example's verdict in its place.
"""

PARAMETER = "example"
OWN = "own"
