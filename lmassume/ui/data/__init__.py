"""The Real data page. An upload lives in its visitor's session alone: no disk, no shared cache, no link."""
