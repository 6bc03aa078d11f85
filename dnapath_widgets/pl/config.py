"""How plotly.js shows every figure."""

CONFIG = {"showSendToCloud": False, "displaylogo": False, "responsive": True}
