"""The same answers on many boards, through Ansible."""
