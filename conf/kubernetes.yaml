# Two Tally nodes on a Redis and a MongoDB that you already run. Set the image below, then:
#
#   kubectl create secret generic tally --from-literal=TALLY_API_KEY=... \
#     --from-literal=TALLY_REDIS_URL=redis://... --from-literal=TALLY_MONGO_URL=mongodb://...
#   kubectl apply -f conf/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tally
spec:
  replicas: 2
  selector:
    matchLabels: {app: tally}
  template:
    metadata:
      labels: {app: tally}
    spec:
      automountServiceAccountToken: false
      # A Service named tally-redis or the like would otherwise inject TALLY_ variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: tally
          image: registry.example/tally:0.1.0
          envFrom:
            - secretRef: {name: tally}
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 3
          lifecycle:
            # Keeps answering while the Service stops sending requests here.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: tally
spec:
  selector: {app: tally}
  ports:
    - {name: http, port: 8080, targetPort: http}
