"""The guided search against its peers, on rows simulated from known trees."""
