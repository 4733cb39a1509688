"""WSMD inside other tools: `evaluate`, trainers, rewards and harnesses."""
