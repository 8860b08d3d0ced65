"""Log results through MLflow's client. Nothing else depends on it.

MLflow is imported inside functions, after `connection.connected` has switched its telemetry off.
"""
