"""What was broadcast when: manifests, programme guides and advert logs."""
