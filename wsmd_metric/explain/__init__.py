"""Why a pair got its score, and how that is shown."""
