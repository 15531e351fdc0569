# The page and the HTTP API. The secret must hold SEMTAG_WEB_TOKEN.
apiVersion: apps/v1
kind: Deployment
metadata: {name: semtag-web}
spec:
  replicas: 1
  selector:
    matchLabels: {app: semtag-web}
  template:
    metadata:
      labels: {app: semtag-web}
    spec:
      enableServiceLinks: false # they would set SEMTAG_WEB_PORT to an address
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: web
          image: semtag:0.1.0
          args: [run, web]
          envFrom:
            - configMapRef: {name: semtag}
            - secretRef: {name: semtag}
          env:
            - {name: SEMTAG_WEB_HOST, value: 0.0.0.0}
          ports:
            - {name: monitor, containerPort: 19100}
            - {name: http, containerPort: 18080}
          startupProbe: {httpGet: {path: /live, port: monitor}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /live, port: monitor}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /ready, port: monitor}, timeoutSeconds: 5}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: v1
kind: Service
metadata: {name: semtag-web}
spec:
  selector: {app: semtag-web}
  ports:
    - {port: 80, targetPort: http}
