"""What a board needs on a server, beside `pfnviz.ui.boards`: workers for its tasks, and a memory for Undo."""
