"""From files to tables: expression values and sample sheets."""
