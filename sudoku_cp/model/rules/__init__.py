"""The rules. Each is one frozen dataclass: its fields, its plain definition and its lowering."""
