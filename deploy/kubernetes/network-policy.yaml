# Nothing connects to a worker. Only workers reach the coordinator; anyone may look positions up.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-ingress
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: coordinator
spec:
  podSelector:
    matchLabels: {app: cairn-coordinator}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: cairn-worker}
      ports:
        - port: cluster
    - ports:
        - port: http
