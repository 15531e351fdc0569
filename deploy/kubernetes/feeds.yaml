# The feed poller. The secret must hold SEMTAG_FEEDS.
apiVersion: apps/v1
kind: Deployment
metadata: {name: semtag-feeds}
spec:
  replicas: 1
  strategy: {type: Recreate} # two would ask each publisher twice
  selector:
    matchLabels: {app: semtag-feeds}
  template:
    metadata:
      labels: {app: semtag-feeds}
    spec:
      enableServiceLinks: false # they would set SEMTAG_WEB_PORT to an address
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: feeds
          image: semtag:0.1.0
          args: [run, feeds]
          envFrom:
            - configMapRef: {name: semtag}
            - secretRef: {name: semtag}
          ports:
            - {name: monitor, containerPort: 19100}
          startupProbe: {httpGet: {path: /live, port: monitor}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /live, port: monitor}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /ready, port: monitor}, timeoutSeconds: 5}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
