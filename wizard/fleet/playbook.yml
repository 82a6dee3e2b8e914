# Ansible supplies the inventory, the connections and one worker a board. No module is used, since a module
# needs Python on the board.
- hosts: all
  gather_facts: false
  strategy: free
  tasks:
    - name: Run the answers and collect the results
      benchwiz_board:
