"""One folder per benchmark suite; each exports SUITE."""
