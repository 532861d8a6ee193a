import os

# Tests run side by side, and threads that spin while they wait would take the other tests' cores.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
