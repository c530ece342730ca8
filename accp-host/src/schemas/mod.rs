//! Schema files, loaded at run time.
