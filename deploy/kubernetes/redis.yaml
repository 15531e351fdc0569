# One Redis with a disk. Leave this file out if you have a Redis 7 or later that does not evict.
apiVersion: v1
kind: Service
metadata: {name: semtag-redis}
spec:
  selector: {app: semtag-redis}
  ports:
    - {port: 6379}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: semtag-redis}
spec:
  serviceName: semtag-redis
  selector:
    matchLabels: {app: semtag-redis}
  template:
    metadata:
      labels: {app: semtag-redis}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 999, fsGroup: 999}
      containers:
        - name: redis
          image: redis:8
          args: [/etc/redis/redis.conf, --bind, 0.0.0.0, --requirepass, $(REDISCLI_AUTH)]
          env:
            - {name: REDISCLI_AUTH, valueFrom: {secretKeyRef: {name: semtag, key: REDIS_PASSWORD}}}
          livenessProbe: {tcpSocket: {port: 6379}, timeoutSeconds: 5}
          readinessProbe: {exec: {command: [sh, -c, "redis-cli ping | grep -q PONG"]}, timeoutSeconds: 5}
          resources:
            requests: {cpu: 250m, memory: 3Gi}
            limits: {memory: 5Gi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: configuration, mountPath: /etc/redis}
      volumes:
        - {name: configuration, configMap: {name: semtag-redis}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
