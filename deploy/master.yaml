# The master of a standing cluster, at hibana://hibana-master:7740. It needs the Secret hibana-credentials.
apiVersion: v1
kind: Service
metadata:
  name: hibana-master
spec:
  selector: {app.kubernetes.io/name: hibana, app.kubernetes.io/component: master}
  ports:
    - {name: hibana, port: 7740}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hibana-master
spec:
  serviceName: hibana-master
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: hibana, app.kubernetes.io/component: master}
  template:
    metadata:
      labels: {app.kubernetes.io/name: hibana, app.kubernetes.io/component: master}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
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
        - name: master
          image: IMAGE
          args:
            - master
            - --bind=$(POD_IP)
            - --advertise=hibana-master
            - --dir=/data/master
            - --credentials=/credentials
            - --page-port=7780
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: hibana, containerPort: 7740}
          resources:
            limits: {cpu: "1", memory: 4Gi}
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
          requests: {storage: 10Gi}
