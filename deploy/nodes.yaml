# The nodes of the master in master.yaml. Each keeps its name and its chunks when its pod is replaced.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hibana-node
spec:
  serviceName: hibana-node
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: hibana, app.kubernetes.io/component: node}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hibana, app.kubernetes.io/component: node}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: hibana, app.kubernetes.io/component: node}
      initContainers:
        # A Secret's files are root's, and Hibana takes only a key that no one but its owner can read.
        - name: credentials
          image: IMAGE
          command: [install, -m, "600", /secret/cluster.pem, /credentials/cluster.pem]
          resources:
            limits: {cpu: 100m, memory: 64Mi}
          volumeMounts:
            - {name: secret, mountPath: /secret}
            - {name: credentials, mountPath: /credentials}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: node
          image: IMAGE
          args:
            - node
            - --cluster=hibana://hibana-master:7740
            - --bind=$(POD_IP)
            - --name=$(POD_NAME)
            - --rack=$(MACHINE)
            - --dir=/data/node
            - --credentials=/credentials
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: MACHINE
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          resources:
            # The node offers these cores, and three quarters of this memory as heaps.
            limits: {cpu: "4", memory: 8Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: credentials, mountPath: /credentials}
            - {name: tmp, mountPath: /tmp}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - {name: secret, secret: {secretName: hibana-credentials}}
        - {name: credentials, emptyDir: {medium: Memory}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
