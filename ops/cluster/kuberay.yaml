# Untried: no Kubernetes cluster was at hand. See docs/scaling.md.
#
#   kubectl create secret generic subtroupe-ray --from-literal=token=$(openssl rand -hex 32)
#
# The image needs the Python version of the command, and `pip install` of the same subtroupe.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: subtroupe
spec:
  rayVersion: "2.61.0"
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
      include-dashboard: "false"
    template:
      spec:
        containers:
          - name: head
            image: subtroupe:0.1.0
            env: &environment
              - { name: RAY_AUTH_MODE, value: token }
              - { name: RAY_USAGE_STATS_ENABLED, value: "0" }
              - name: RAY_AUTH_TOKEN
                valueFrom: { secretKeyRef: { name: subtroupe-ray, key: token } }
            resources:
              limits: { cpu: 1, memory: 2Gi }
  workerGroupSpecs:
    - groupName: workers
      replicas: 2
      minReplicas: 2
      maxReplicas: 2
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: worker
              image: subtroupe:0.1.0
              env: *environment
              resources:
                limits: { cpu: 4, memory: 4Gi }
