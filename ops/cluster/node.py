"""python -m ops.cluster.node [HEAD_ADDRESS CORE]: one node, until its input closes."""

import os
import sys

if __name__ == "__main__":
    head = sys.argv[1] if sys.argv[1:] else None
    if head:
        os.sched_setaffinity(0, [int(sys.argv[2])])

    from subtroupe.runners.hosts.own_node import own_node

    with own_node("node", head, 1 if head else 0, os.environ["RAY_AUTH_TOKEN"]):
        import ray

        print(ray.get_runtime_context().gcs_address, flush=True)
        sys.stdin.read()
