# Nodes and workers, for a database, a Redis and a bucket that you already have. Push the image of
# deploy/Dockerfile to your registry and name it below, and put your ingress before the service.
#
#   kubectl create secret generic podium --from-literal=PODIUM_DB=postgres://... \
#     --from-literal=PODIUM_REDIS=redis://... --from-literal=PODIUM_BLOBS=s3://... \
#     --from-literal=PODIUM_TRUSTED_PROXIES=THE_RANGE_OF_YOUR_INGRESS
#   kubectl create secret generic podium-worker --from-literal=PODIUM_TOKEN=...
apiVersion: apps/v1
kind: Deployment
metadata: {name: podium}
spec:
  replicas: 2
  # A new release migrates the database, which the old one must no longer be writing to.
  strategy: {type: Recreate}
  selector: {matchLabels: {app: podium}}
  template:
    metadata: {labels: {app: podium}}
    spec:
      # The variables that describe a service called podium would begin with PODIUM_, as flags do.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: {runAsUser: 1000, fsGroup: 1000}
      containers:
        - name: podium
          image: podium
          args: [serve, --slots, "0", --log-json]
          envFrom: [{secretRef: {name: podium}}]
          ports: [{containerPort: 8080}]
          resources: {requests: {cpu: "1", memory: 512Mi}}
          startupProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 2, failureThreshold: 300}
          livenessProbe: {httpGet: {path: /healthz, port: 8080}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: 8080}, timeoutSeconds: 5}
          # The node stops listening at the signal, so the ingress is given time to leave it first.
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: podium}
spec:
  selector: {app: podium}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: podium-worker}
spec:
  replicas: 2
  selector: {matchLabels: {app: podium-worker}}
  template:
    metadata: {labels: {app: podium-worker}}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      containers:
        - name: worker
          image: podium
          args: [worker, --server, "http://podium", --slots, "1"]
          envFrom: [{secretRef: {name: podium-worker}}]
          securityContext: {privileged: true}
          # Equal requests and limits in whole cores keep timings steady.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, emptyDir: {}}]
