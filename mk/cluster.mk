# make test-cluster     as root: the long run of fault schedules, Slurm, and the rest of deploy/
# make test-faults      as root: that long run alone, or the seeds in CAIRN_FAULT_SEEDS
# make build-packages   installs what the build needs, and no more; the Dockerfile uses it

TEST_PACKAGES += iproute2 yaml.py:python3-yaml
CLUSTER_PACKAGES := sbatch:slurm-client systemd-analyze:systemd strace:strace
CLUSTER_DAEMONS := munge slurmctld slurmd

# Debian has no kube-apiserver and no Compose 2. Their tests use those on the PATH, else these.
CLUSTER_TOOLS := $(abspath $(BUILD))/cluster-tools

.PHONY: test-cluster test-faults cluster-packages build-packages
test-cluster: cluster-packages $(CLUSTER_TOOLS)
	+@$(SUBMAKE) all
	PATH="$$PATH:$(CLUSTER_TOOLS)/bin" $(PYTEST) -s -rs -m cluster

test-faults: test-packages
	+@$(SUBMAKE) all
	$(PYTEST) -s -m cluster tests/e2e/test_faults.py

# The tests start daemons of their own, so those that Debian starts on installing are stopped.
cluster-packages: test-packages
	@[ "$$(id -u)" = 0 ] || { echo 'make test-cluster needs root, to make namespaces' >&2; exit 1; }
	@new=$$(for name in $(CLUSTER_DAEMONS); do \
	    $(PACKAGES) check $$name 2>/dev/null || echo $$name; done); \
	$(PACKAGES) install $(CLUSTER_PACKAGES) $(CLUSTER_DAEMONS) && for name in $$new; do \
	    systemctl --quiet disable $$name; service $$name stop >/dev/null || true; done

$(CLUSTER_TOOLS):
	@if command -v micromamba >/dev/null; then micromamba create -y -q -p $@ -c conda-forge \
	    kubernetes-server kubernetes-client etcd docker-compose; fi

build-packages:
	@$(PACKAGES) install $(BUILD_PACKAGES)
