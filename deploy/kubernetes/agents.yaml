# The trainer and the taggers. Memory limits suit the default budget of 1 GB. See docs/deploy.md.
apiVersion: v1
kind: ConfigMap
metadata: {name: semtag}
data:
  SEMTAG_BROKERS: kafka:9092 # yours
  SEMTAG_MONITOR_HOST: 0.0.0.0 # probes come from outside the pod
  SEMTAG_MONITOR_PORT: "19100"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: semtag-trainer}
spec:
  replicas: 1
  selector:
    matchLabels: {app: semtag-trainer}
  template:
    metadata:
      labels: {app: semtag-trainer}
    spec:
      enableServiceLinks: false # they would set SEMTAG_WEB_PORT to an address
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: trainer
          image: semtag:0.1.0
          args: [run, trainer]
          envFrom:
            - configMapRef: {name: semtag}
            - secretRef: {name: semtag}
          ports:
            - {name: monitor, containerPort: 19100}
          startupProbe: {httpGet: {path: /live, port: monitor}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /live, port: monitor}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /ready, port: monitor}, timeoutSeconds: 5}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 3Gi}
          securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: semtag-tagger}
spec:
  replicas: 2
  selector:
    matchLabels: {app: semtag-tagger}
  template:
    metadata:
      labels: {app: semtag-tagger}
    spec:
      enableServiceLinks: false # they would set SEMTAG_WEB_PORT to an address
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: tagger
          image: semtag:0.1.0
          args: [run, tagger]
          envFrom:
            - configMapRef: {name: semtag}
            - secretRef: {name: semtag}
          ports:
            - {name: monitor, containerPort: 19100}
          startupProbe: {httpGet: {path: /live, port: monitor}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /live, port: monitor}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /ready, port: monitor}, timeoutSeconds: 5}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
