# The coordinator and the lookup service. They share a pod because they share the database, whose
# users must be on one host and in one PID namespace.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  replicas: 1 # never more: a database has one writer
  serviceName: coordinator
  selector:
    matchLabels: {app: cairn-coordinator}
  template:
    metadata:
      labels: {app: cairn-coordinator}
    spec:
      shareProcessNamespace: true
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 300
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: cairn
          args: [coordinator, "--listen=tcp://0.0.0.0:7470", --key=/etc/cairn/cluster.key]
          ports:
            - {name: cluster, containerPort: 7470}
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: database, mountPath: /var/lib/cairn}
            - {name: keys, mountPath: /etc/cairn, readOnly: true}
        - name: lookup
          image: cairn
          args: [serve, "--http=0.0.0.0:7480", --zmq=off, --threads=2]
          ports:
            - {name: http, containerPort: 7480}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext: *confined
          volumeMounts:
            - {name: database, mountPath: /var/lib/cairn}
      volumes:
        - name: keys
          secret: {secretName: cluster-key, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata:
        name: database
      spec: # of a storage class of block devices: the database is refused on NFS or CephFS
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector: {app: cairn-coordinator}
  publishNotReadyAddresses: true # workers need not wait for the lookup service
  ports:
    - {name: cluster, port: 7470, targetPort: cluster}
---
apiVersion: v1
kind: Service
metadata:
  name: lookup
spec:
  selector: {app: cairn-coordinator}
  ports:
    - {name: http, port: 7480, targetPort: http}
