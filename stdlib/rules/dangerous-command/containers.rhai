//! unless: * --dry-run !--dry-run=none|false
//! unless: * --help
//! unless: * -h !-h=*

//! rule: destroy-containers ask This removes containers, images or volumes, and the data in them.
//!   Stop them instead, or list what would go first.
//! match: docker|podman|nerdctl|crictl rm|rmi|rmp
//! match: docker|podman|nerdctl system|volume|container|image|network|builder|buildx prune|rm|remove|reset
//! match: docker|podman pod|stack|service|secret|machine prune|rm|remove|reset
//! match: docker|podman|nerdctl compose down --volumes|--rmi
//! match: docker|podman|nerdctl compose rm
//! match: docker-compose|podman-compose down --volumes|--rmi
//! match: docker-compose|podman-compose rm
//! match: docker swarm leave
//! example: ask   docker compose down -v
//! example: ask   docker volume prune -f
//! example: none  docker compose down

//! rule: destroy-cluster ask This removes cluster resources or a whole machine.
//!   Check the context, and try a dry run first.
//! match: kubectl|oc|k|kubecolor delete|drain|delete-project
//! match: kubectl|oc|k replace|apply --force|--prune
//! match: helm|helmfile uninstall|delete|del|un|destroy
//! match: k3d|argocd|velero * delete
//! match: flux delete|uninstall
//! match: kind|minikube|eksctl|kops|skaffold|multipass|lxc|incus|colima delete|purge
//! match: kubeadm|talosctl reset
//! match: vagrant destroy
//! match: virsh undefine|vol-delete|pool-delete
//! example: ask   kubectl -n prod delete deployment api
//! example: none  kubectl delete -f job.yaml --dry-run=client
//!
//! Containers, clusters and virtual machines.
