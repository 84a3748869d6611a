# Workers keep nothing that matters, so they can be scaled, evicted or preempted at any time.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: cairn-worker}
  template:
    metadata:
      labels: {app: cairn-worker}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: cairn
          args: [worker, "--connect=tcp://coordinator:7470", --key=/etc/cairn/cluster.key]
          env:
            - name: OMP_NUM_THREADS # a pod sees all its node's CPUs, whatever it asked for
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
          resources:
            requests: {cpu: "4", memory: 8Gi, ephemeral-storage: 20Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: store, mountPath: /var/cache/cairn}
            - {name: keys, mountPath: /etc/cairn, readOnly: true}
      volumes:
        - name: store
          emptyDir: {sizeLimit: 20Gi}
        - name: keys
          secret: {secretName: cluster-key, defaultMode: 0440}
